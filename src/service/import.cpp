#include "src/service/import.hpp"

#include "src/service/commit.hpp"

namespace worklog {

ImportPlan import_beads(Workspace& workspace, const BeadsFile& file) {
  ImportPlan plan;
  commit({.workspace = workspace, .repository = &workspace.repository()}, [&](Transaction& transaction) {
    plan = plan_import(file, transaction.state(), workspace.settings().api_key);
    transaction.add_stamped(plan.lines);
    return Decision{};
  });
  return plan;
}

}  // namespace worklog
