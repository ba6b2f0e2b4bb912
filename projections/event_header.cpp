#include "projections/event_header.hpp"

namespace worklog {
namespace {

HeaderTables::Name name_for(Role role) {
  switch (role) {
    case Role::file:
    case Role::auto_file:
    case Role::unlink: return HeaderTables::path;
    case Role::need:
    case Role::parent: return HeaderTables::task_id;
    case Role::label: return HeaderTables::label;
    default: return HeaderTables::entry_id;
  }
}

}  // namespace

Uuid HeaderTables::key_for(const Event& event) {
  return event.uuid.high != 0 ? event.uuid : Uuid{.high = 0, .low = names_[odd_id].intern(event.id)};
}

[[gnu::flatten]] EventHeader HeaderTables::header_for(const Event& event, Location location) {
  return EventHeader{.id = key_for(event),
                     .at = event.at,
                     .order = event.order,
                     .offset = location.offset,
                     .length = location.length,
                     .task = TaskRef(names_[task_id].intern(event.task)),
                     .context = context_for(event, location.file),
                     .tool = event.tool,
                     .kind = event.kind,
                     .origin = event.origin,
                     .status = event.status,
                     .priority = event.priority,
                     .carries = event.carries};
}

void HeaderTables::relocate(EventHeader& header, Location location) {
  EventContext moved = context(header);  // Its neighbours may share the old one.
  moved.file = location.file;
  header.offset = location.offset;
  header.length = location.length;
  header.context = static_cast<std::uint32_t>(contexts_.size());
  contexts_.push_back(moved);
}

std::uint32_t HeaderTables::context_for(const Event& event, std::uint32_t file) {
  EventContext context{.session = names_[session].intern(event.session),
                       .author = names_[author].intern(event.author),
                       .branch = names_[branch].intern(event.branch),
                       .file = file};
  const auto first_reference = static_cast<std::uint32_t>(references_.size());
  if (event.tool == Tool::unknown) {
    // Nothing is known of such an event but its tool's name, which is kept as its one label.
    references_.push_back({.target = names_[label].intern(event.tool_name), .role = Role::label});
  }
  for (const Link& link : event.links) {
    const Symbol file_path = names_[path].intern(link.path);
    references_.push_back({.target = file_path,
                           .identity = link.is_anchor() ? names_[path].intern(identity_of(link)) : file_path,
                           .code = names_[path].intern(link.symbol.empty() ? link.in : link.symbol),
                           .role = link.is_automatic ? Role::auto_file : Role::file,
                           .has_hash = link.hash.has_value()});
  }
  for (const std::string& identity : event.unlinked)
    references_.push_back({.target = names_[path].intern(identity), .role = Role::unlink});
  for (const Mention& mention : event.mentions) {
    references_.push_back(
        {.target = names_[name_for(mention.role)].intern(mention.target), .role = mention.role});
  }
  const auto row = static_cast<std::uint32_t>(contexts_.size());
  if (references_.size() > first_reference) {
    context.first_reference = first_reference;
    context.reference_count = static_cast<std::uint32_t>(references_.size()) - first_reference;
  } else if (shared_context_ != kNone && contexts_[shared_context_] == context) {
    return shared_context_;
  } else {
    shared_context_ = row;
  }
  contexts_.push_back(context);
  return row;
}

HeaderTables::Translation HeaderTables::adopt(const HeaderTables& other) {
  Translation translation;
  for (std::size_t name = 0; name < name_count; ++name) {
    for (Symbol theirs{0}; theirs < other.names_[name].size(); ++theirs) {
      translation.symbols_[name].push_back(names_[name].find_or_add(other.names_[name][theirs]));
    }
  }
  translation.first_context_ = static_cast<std::uint32_t>(contexts_.size());
  for (EventContext context : other.contexts_) {
    context.session = translation.symbol(session, context.session);
    context.author = translation.symbol(author, context.author);
    context.branch = translation.symbol(branch, context.branch);
    context.first_reference += static_cast<std::uint32_t>(references_.size());
    contexts_.push_back(context);
  }
  for (Reference reference : other.references_) {
    reference.target = translation.symbol(name_for(reference.role), reference.target);
    reference.identity = translation.symbol(path, reference.identity);
    reference.code = translation.symbol(path, reference.code);
    references_.push_back(reference);
  }
  return translation;
}

void HeaderTables::clear() {
  for (Symbols& symbols : names_) symbols.clear();
  contexts_.clear();
  shared_context_ = kNone;
  references_.clear();
}

Uuid HeaderTables::Translation::key(Uuid theirs) const {
  return theirs.high != 0 ? theirs : Uuid{.high = 0, .low = symbol(odd_id, Symbol(theirs.low))};
}

void HeaderTables::Translation::apply(EventHeader& theirs) const {
  theirs.id = key(theirs.id);
  theirs.task = TaskRef(symbol(task_id, Symbol(theirs.task)));
  theirs.context += first_context_;
}

}  // namespace worklog
