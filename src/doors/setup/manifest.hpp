#pragma once

#include <string>
#include <vector>

#include "src/base/json/json.hpp"

namespace worklog {

// What `init` wrote in one scope, and what was the user's before it, so that `uninstall` can tell them apart.
// It is in the user's state folder, where no cloned repository can forge it. Without one, whatever equals
// what `init` would write counts as ours.
class Manifest {
 public:
  Manifest(const std::string& state_folder, const std::string& base, bool is_user);

  bool exists() const { return exists_; }

  const Json& written(const std::string& key) const { return written_[key]; }
  void set_written(const std::string& key, const Json& value) { written_.set(key, value); }

  bool was_users(const std::string& key) const { return users_.has(key); }
  void set_users(const std::string& key) { users_.set(key, true); }

  std::vector<std::string> clients() const;
  void set_client(std::string_view name, bool is_installed);

  // Removes the file once no client is left.
  void save() const;
  // Whether any other repository of this user has an installation.
  bool has_siblings() const;

 private:
  std::string folder_;
  std::string path_;
  bool exists_ = false;
  Json written_ = Json::object();
  Json users_ = Json::object();
  Json clients_ = Json::object();
};

}  // namespace worklog
