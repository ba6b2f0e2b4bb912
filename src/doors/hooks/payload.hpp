#pragma once

#include "src/base/json/parse.hpp"

namespace worklog {

// A hook's input, as clients really send it. It holds prompts and programs' output, cut anywhere, so half a
// surrogate pair or a byte that is not UTF-8 reads as U+FFFD. Some builds of Cursor send two byte-order
// marks.
ParsedJson parse_payload(std::string_view input);

// The first of these members that the object has; clients spell the same thing differently.
const Json& first_of(const Json& object, std::initializer_list<std::string_view> keys);

}  // namespace worklog
