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
  EventHeader header{.id = key_for(event),
                     .at = event.at,
                     .order = event.order,
                     .location = location,
                     .task = names_[task_id].intern(event.task),
                     .session = names_[session].intern(event.session),
                     .author = names_[author].intern(event.author),
                     .branch = names_[branch].intern(event.branch),
                     .first_reference = static_cast<std::uint32_t>(references_.size()),
                     .tool = event.tool,
                     .kind = event.kind,
                     .status = event.status,
                     .priority = event.priority,
                     .carries = event.carries};
  if (event.tool == Tool::unknown) {
    // Nothing is known of such an event but its tool's name, which is kept as its one label.
    references_.push_back({.target = names_[label].intern(event.tool_name), .role = Role::label});
  }
  for (const Mention& mention : event.mentions) {
    references_.push_back({.hash = mention.hash.value_or(0),
                           .target = names_[name_for(mention.role)].intern(mention.target),
                           .role = mention.role,
                           .has_hash = mention.hash.has_value()});
  }
  header.reference_count = (references_.size() - header.first_reference) & 0xff'ffff;
  return header;
}

HeaderTables::Translation HeaderTables::adopt(const HeaderTables& other) {
  Translation translation;
  for (std::size_t name = 0; name < name_count; ++name) {
    for (Symbol theirs = 0; theirs < other.names_[name].size(); ++theirs) {
      translation.symbols_[name].push_back(names_[name].find_or_add(other.names_[name][theirs]));
    }
  }
  translation.first_reference_ = static_cast<std::uint32_t>(references_.size());
  for (Reference reference : other.references_) {
    reference.target = translation.symbol(name_for(reference.role), reference.target);
    references_.push_back(reference);
  }
  return translation;
}

void HeaderTables::clear() {
  for (Symbols& symbols : names_) symbols.clear();
  references_.clear();
}

Uuid HeaderTables::Translation::key(Uuid theirs) const {
  return theirs.high != 0 ? theirs : Uuid{.high = 0, .low = symbol(odd_id, static_cast<Symbol>(theirs.low))};
}

void HeaderTables::Translation::apply(EventHeader& theirs) const {
  theirs.id = key(theirs.id);
  theirs.task = symbol(task_id, theirs.task);
  theirs.session = symbol(session, theirs.session);
  theirs.author = symbol(author, theirs.author);
  theirs.branch = symbol(branch, theirs.branch);
  theirs.first_reference += first_reference_;
}

}  // namespace worklog
