#include "src/doors/setup/manifest.hpp"

#include <algorithm>

#include "schema/limits.hpp"
#include "src/base/json/parse.hpp"
#include "src/base/platform/filesystem.hpp"
#include "src/base/support/hash.hpp"

namespace worklog {

Manifest::Manifest(const std::string& state_folder, const std::string& base, bool is_user)
    : folder_(state_folder + "/installed"),
      path_(folder_ + "/" + (is_user ? "user" : file_name_for(base)) + ".json") {
  const Json stored = parse_json(platform::read_file(path_, limits::kLineBytes).value_or("")).value;
  exists_ = stored.is_object();
  written_ = stored["written"].members();
  users_ = stored["users"].members();
  clients_ = stored["clients"].members();
}

std::vector<std::string> Manifest::clients() const {
  std::vector<std::string> names;
  for (const auto& [name, value] : clients_.members()) names.push_back(name);
  return names;
}

void Manifest::set_client(std::string_view name, bool is_installed) {
  if (is_installed) {
    clients_.set(name, true);
  } else {
    clients_.erase(name);
  }
}

void Manifest::save() const {
  if (clients_.members().empty()) {
    platform::remove_path(path_);
    platform::remove_path(folder_);
    return;
  }
  const std::string text =
      Json::object({{"clients", clients_}, {"written", written_}, {"users", users_}}).dump() + "\n";
  if (platform::read_file(path_, limits::kLineBytes) == text) return;
  platform::make_folders(folder_);
  platform::replace_file(path_, text, platform::Durability::synced);
}

bool Manifest::has_siblings() const {
  return std::ranges::any_of(platform::names_in(folder_),
                             [&](const std::string& name) { return !path_.ends_with("/" + name); });
}

}  // namespace worklog
