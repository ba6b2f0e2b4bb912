#include "src/service/import.hpp"

#include "src/service/commit.hpp"

namespace worklog {

imports::Site import_site(Workspace& workspace) {
  return {.git = workspace.repository().git, .home = workspace.settings().home};
}

imports::Plan plan_import(Workspace& workspace, const imports::Source& source, imports::Store store) {
  return imports::plan_import(source.name, std::move(store), workspace.repository().view().log(),
                              workspace.settings().api_key);
}

std::string store_import(Workspace& workspace, imports::Plan& plan,
                         const imports::ShowProgress& show_progress) {
  if (plan.events.empty()) return {};
  // Linking can take seconds, which other writers must not wait for.
  imports::add_links(plan, workspace.repository().tracker, show_progress);
  return commit({.workspace = workspace, .repository = &workspace.repository()},
                [&](Transaction& transaction) {
                  transaction.add_stamped(imports::lines_of(plan, transaction.state()));
                  return Decision{};
                })
      .text;
}

}  // namespace worklog
