import assert from "node:assert/strict";
import { test } from "node:test";
import { labelOf } from "../src/graph/layout";
import { isWithin, visibleSubgraph } from "../src/graph/subgraph";
import { chain, job } from "./nodes";

test("a small graph is drawn whole, without the inside of a collapsed flow", () => {
  const nodes = [job("a"), job("inner", ["a"], { nodes: [job("b")] })];
  const collapsed = visibleSubgraph(nodes, () => false, undefined);
  assert.equal(collapsed.isPartial, false);
  assert.equal(collapsed.layoutNodes[1].nodes, undefined);
  assert.equal(visibleSubgraph(nodes, () => true, undefined).layoutNodes[1].nodes.length, 1);
});

test("of a huge graph only the nodes around the focus are drawn, with no edge that leads outside", () => {
  const { layoutNodes, isPartial } = visibleSubgraph(chain(10_000), () => true, "j5000");
  const names = new Set(layoutNodes.map((node) => node.name));
  assert.ok(isPartial && names.size <= 150);
  assert.ok(["j4999", "j5000", "j5001"].every((name) => names.has(name)));
  assert.ok(layoutNodes.every((node) => node.dependsOn.every((parent) => names.has(parent))));
});

test("a node is not inside a flow whose name merely starts its own", () => {
  assert.ok(isWithin("load:a", job("load")));
  assert.ok(!isWithin("loader", job("load")));
});

test("a long label loses its middle, and no character is cut in two", () => {
  assert.equal(labelOf("x".repeat(32)), "x".repeat(32));
  assert.equal(labelOf(`${"😀".repeat(40)}_eu`), `${"😀".repeat(16)}…${"😀".repeat(12)}_eu`);
});
