#include "src/reads/queries/task_order.hpp"

#include <algorithm>
#include <tuple>
#include <unordered_map>

#include "projections/task_graph.hpp"

namespace worklog {
namespace {

std::tuple<int, Priority, Millis> rank_of(const Task& task) {
  if (is_closed(task.status)) return {3, Priority::none, -task.last_sign_of_life};
  if (task.status == Status::todo) return {2, task.priority, -task.last_sign_of_life};
  return {task.status == Status::doing ? 0 : 1, task.priority, -task.last_sign_of_life};
}

auto by_rank(const State& state) {
  return [&state](TaskRef a, TaskRef b) {
    const auto first = rank_of(state.tasks()[a]);
    const auto second = rank_of(state.tasks()[b]);
    return first != second ? first < second : was_made_before(state, a, b);
  };
}

// The listed tasks that have a parent, with all their ancestors.
class Forest {
 public:
  Forest(const State& state, const std::vector<TaskRef>& listed) : state_(state) {
    for (const TaskRef task : listed) {
      if (parent_of(state, task) != kNone) climb(task);
    }
    for (const auto& [task, node] : nodes_)
      (node.parent == kNone ? roots_ : nodes_.at(node.parent).steps).push_back(task);
  }

  // False for a task that is in no plan.
  bool claim(TaskRef task) {
    const auto node = nodes_.find(task);
    if (node != nodes_.end()) node->second.is_listed = true;
    return node != nodes_.end();
  }

  // The claimed tasks of each plan, in order.
  std::vector<std::vector<TaskRef>> plans() {
    std::vector<std::vector<TaskRef>> all;
    for (const TaskRef root : roots_) {
      std::vector<TaskRef>& plan = all.emplace_back();
      for (std::vector<TaskRef> pending{root}; !pending.empty();) {
        Node& node = nodes_.at(pending.back());
        if (node.is_listed) plan.push_back(pending.back());
        pending.pop_back();
        std::ranges::sort(node.steps, [&](TaskRef a, TaskRef b) { return was_made_before(state_, b, a); });
        pending.insert(pending.end(), node.steps.begin(), node.steps.end());
      }
    }
    return all;
  }

 private:
  struct Node {
    TaskRef parent = kNone;
    std::vector<TaskRef> steps;
    bool is_listed = false;
  };

  void climb(TaskRef task) {
    std::vector<TaskRef> path;
    for (; task != kNone && !nodes_.contains(task); task = nodes_[task].parent) {
      nodes_[task].parent = parent_of(state_, task);
      path.push_back(task);
    }
    // A merge can make a cycle of parents. Its oldest member then stands for the root.
    if (const auto cycle = std::ranges::find(path, task); cycle != path.end()) {
      nodes_[*std::min_element(cycle, path.end(), [&](TaskRef a, TaskRef b) {
        return was_made_before(state_, a, b);
      })].parent = kNone;
    }
  }

  const State& state_;
  std::unordered_map<TaskRef, Node> nodes_;
  std::vector<TaskRef> roots_;
};

}  // namespace

void keep_highest_ranked(const State& state, std::vector<TaskRef>& tasks, std::size_t count) {
  count = std::min(count, tasks.size());
  // Later tasks mostly rank higher, and a partial sort is quickest when the winners come first.
  std::ranges::reverse(tasks);
  std::ranges::partial_sort(tasks, tasks.begin() + static_cast<std::ptrdiff_t>(count), by_rank(state));
  tasks.resize(count);
}

void keep_foremost(const State& state, std::vector<TaskRef>& tasks, std::size_t count) {
  Forest forest(state, tasks);
  std::vector<TaskRef> leaders = std::move(tasks);
  std::erase_if(leaders, [&](TaskRef task) { return forest.claim(task); });
  std::unordered_map<TaskRef, std::vector<TaskRef>> plans;
  for (std::vector<TaskRef>& plan : forest.plans()) {
    leaders.push_back(std::ranges::min(plan, by_rank(state)));
    plans[leaders.back()] = std::move(plan);
  }
  keep_highest_ranked(state, leaders, count);

  tasks = {};
  for (const TaskRef leader : leaders) {
    if (const auto plan = plans.find(leader); plan != plans.end()) {
      tasks.insert(tasks.end(), plan->second.begin(), plan->second.end());
    } else {
      tasks.push_back(leader);
    }
  }
  tasks.resize(std::min(count, tasks.size()));
}

}  // namespace worklog
