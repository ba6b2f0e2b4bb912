// Two Python functions for notes to be anchored to.
export const header = `def parse_header(line):
    name, _, value = line.partition(":")
    if not value:
        raise ValueError("a header needs a colon")
    return name.strip().lower(), value.strip()
`;
export const body = `def parse_body(lines):
    return "".join(part for part in lines if not part.startswith("#"))
`;
