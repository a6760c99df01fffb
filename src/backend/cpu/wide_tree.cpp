#include "backend/cpu/wide_tree.hpp"

#include <tbb/task_arena.h>

#include <algorithm>
#include <span>
#include <vector>

#include "backend/host_executor.hpp"

namespace rayface {
namespace {

Box box_of(const Branch& branch) {
  return {branch.centre - branch.half(), branch.centre + branch.half()};
}

/// Stands for a binary node and the largest nodes under it. Its links are still the binary tree's.
WideNode gather_children(const Node* nodes, Link inner) {
  std::array<Branch, kWideChildren> children{nodes[inner][0], nodes[inner][1]};
  const auto worth = [](const Branch& b) { return is_inner(b.link) ? box_of(b).area() : -1; };
  int count = 2;
  for (; count < kWideChildren; ++count) {
    Branch& largest = *std::ranges::max_element(std::span(children).first(count), {}, worth);
    if (!is_inner(largest.link)) break;
    children[count] = nodes[largest.link][1];
    largest = nodes[largest.link][0];
  }
  WideNode node{};
  for (int i = 0; i < kWideChildren; ++i) {
    const Box box = i < count ? box_of(children[i]) : Box::empty();
    for (int axis = 0; axis < 3; ++axis) {
      node.planes[axis][0][i] = box.low[axis];
      node.planes[axis][1][i] = box.high[axis];
    }
    node.links[i] = i < count ? children[i].link : kNoLink;
  }
  return node;
}

/// Level by level, so that the children of a node lie side by side.
Buffer<WideNode> widen(const Tree& tree) {
  HostExecutor executor;
  std::vector<Buffer<WideNode>> levels;
  std::vector<Link> next{tree.root.link};
  std::size_t size = 0;
  while (!next.empty()) {
    const auto& level = levels.emplace_back(executor.allocate<WideNode>(next.size()));
    executor.for_each("widen tree", level.size(), [&](std::size_t i) {
      level.data()[i] = gather_children(tree.nodes, next[i]);
    });
    size += level.size();
    next.clear();
    for (WideNode& node : std::span(level.data(), level.size())) {
      for (Link& link : node.links.items) {
        if (is_inner(link))
          next.push_back(std::exchange(link, static_cast<Link>(size + next.size())));
      }
    }
  }
  // Each level goes as soon as it is copied, so that the tree is not held twice.
  Buffer<WideNode> nodes = executor.allocate<WideNode>(size);
  WideNode* end = nodes.data();
  for (Buffer<WideNode>& kept : levels) {
    const Buffer<WideNode> level = std::move(kept);
    executor.for_each("join levels", level.size(),
                      [&](std::size_t i) { end[i] = level.data()[i]; });
    end += level.size();
  }
  return nodes;
}

}  // namespace

const WideNode* WideTree::nodes(const Tree& tree) {
  if (!is_inner(tree.root.link)) return nullptr;
  // Isolated, or a thread that waits for its loop could take up a query that waits for the tree.
  std::call_once(made_, [&] { tbb::this_task_arena::isolate([&] { nodes_ = widen(tree); }); });
  return nodes_.data();
}

}  // namespace rayface
