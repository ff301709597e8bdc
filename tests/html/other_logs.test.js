// Logs that are empty, damaged, hostile or huge.
import assert from "node:assert/strict";
import { craftedLog, eachPanel, openTab, pageTest, realLog } from "./browser.js";
import { editedLog, rowNamed, rowsOf, textOf } from "./browser.js";

pageTest("a part without data says how to record it", realLog("emit-6.8"), async (page) => {
  for (const part of ["Allocations", "Heap", "Leaks", "Exceptions", "Locks"]) {
    const text = await textOf(await openTab(page, part));
    assert.match(text, /mlpd2clrprof record --for \w+[^]*profiler options: \w+/, part);
  }
});

const unrecorded = editedLog("sample-6.8", "sample,counters,jit", "sample,noexception,");
pageTest("with noexception, the throws are unknown", unrecorded, async (page) => {
  assert.match(await textOf(await openTab(page, "Exceptions")), /They were not recorded/);
});

pageTest("every tab begins with the damage", realLog("killed-zip-6.8"), (page) =>
  eachPanel(page, async (panel, name) => {
    assert.match(await textOf(panel), /^The log is damaged/, name);
  }),
);

pageTest("a killed program is pointed out", realLog("killed-6.8"), async (page) => {
  assert.match(await textOf(page.getByRole("tabpanel")), /^The program did not shut down cleanly/);
});

pageTest("without calls, samples weigh the flame graph", realLog("sample-6.8"), async (page) => {
  assert.match(await textOf(page.locator(".findings")), /^Hot spot\s+Busy.Hot /);
  const panel = await openTab(page, "Flame graph");
  assert.equal(await panel.getByLabel("Metric").inputValue(), "Running samples");
  assert.ok((await panel.getByRole("treeitem").count()) > 2);
});

pageTest("heap shots alone give leaks, but no stacks", realLog("heapshot-6.8"), async (page) => {
  assert.match(await textOf(page.locator(".findings")), /Leak grew by 200 objects/);
  assert.match(await textOf(await openTab(page, "Flame graph")), /^No calls or samples/);
  assert.match(await textOf(await openTab(page, "Heap")), /Only heap shots tell the size/);
});

pageTest("hostile names stay text", craftedLog("hostile-names"), async (page) => {
  const markup = "</script><img src=x onerror=alert(1)><!--&amp;]]>";
  const showing = [];
  await eachPanel(page, async (panel, name) => {
    if ((await panel.textContent()).includes(markup)) showing.push(name);
  });
  for (const name of ["Flame graph", "Call tree", "Allocations", "Exceptions", "Locks"]) {
    assert.ok(showing.includes(name), name);
  }
  assert.equal(await page.locator("img").count(), 0);
  await rowNamed(await openTab(page, "Allocations"), "line\\u000afeed");
});

pageTest("a folded tree says so, and adds up", craftedLog("methods", "50000"), async (page) => {
  const panel = await openTab(page, "Call tree");
  await panel.getByLabel("Metric").selectOption("Calls");
  assert.match(await textOf(panel), /30,002 of 50,002 call paths.* are folded/);
  assert.equal((await rowNamed(panel, "Demo.Main")).Total, "50,001");
  assert.equal((await rowNamed(panel, "folded")).Total, "30,002");
});

pageTest("the costliest own assemblies have colours", craftedLog("assemblies"), async (page) => {
  const legend = page.locator(".legend").last().getByRole("listitem");
  const own = ["app.dll", "Lib7.dll", "Lib6.dll", "Lib5.dll", "Lib4.dll", "Other own assemblies"];
  assert.deepEqual(await legend.allTextContents(), [...own, "Framework and runtime", "Waiting"]);
  const colourOf = (element) => element.evaluate((e) => getComputedStyle(e).backgroundColor);
  const colours = await Promise.all((await legend.locator("i").all()).map(colourOf));
  assert.equal(new Set(colours).size, 8);
  const entries = { "Demo.Main": 0, "Lib7.Work0": 1, "Lib4.Work0": 4, "Lib3.Work0": 5, Sorter: 6 };
  for (const [name, entry] of Object.entries(entries)) {
    assert.equal(await colourOf(page.getByRole("treeitem", { name })), colours[entry], name);
  }
}, { address: "#flame" });

pageTest("a very deep stack is shown", craftedLog("deep-stack", "100000"), async (page) => {
  await eachPanel(page, () => {});
  const panel = await openTab(page, "Call tree");
  await panel.getByLabel("Metric").selectOption("Calls");
  await panel.getByText("Bottom-up").click();
  const [deep] = await rowsOf(panel);
  assert.deepEqual([deep.Total, deep.Self], ["100,000", "100,000"]);
});

for (const name of ["boehm-6.12", "churn-6.8", "coverage-4.8", "crashed-i386", "full-4.8"]) {
  pageTest(`every part of ${name} shows proper figures`, realLog(name), (page) =>
    eachPanel(page, async (panel, part) => {
      const markup = await panel.evaluate((root) => new XMLSerializer().serializeToString(root));
      assert.doesNotMatch(markup, /\b(NaN|Infinity|undefined)\b/, part);
      assert.notEqual(await textOf(panel), "", part);
    }),
  );
}
