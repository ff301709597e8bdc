// Where a method's name leads: to its callers, in the call tree.
import { linkTo } from "./fields.js";
import { NOTHING_CHOSEN, findMetric, metrics } from "./profile.js";
import { nameAt, report } from "./report.js";
import { exactSearch } from "./search.js";
import { shortName } from "./widgets.js";

const listedMethods = new Map(report.scopes[0].methods.map((costs) => [nameAt(costs[1]), costs]));

/**
 * In the metric, thread and range that are chosen.
 * @param {string} method
 */
export function callersView(method) {
  return { tab: "tree", direction: "up", search: exactSearch(method) };
}

/**
 * In the whole report. Null if the call tree does not list the method.
 * @param {string} method
 * @param {string} [key] The metric to show, if the method has a cost in it.
 */
export function allCallersView(method, key = "") {
  const costs = listedMethods.get(method);
  const metric = costs && [findMetric(key), ...metrics].find((m) => m?.total(costs));
  return metric ? { ...callersView(method), ...NOTHING_CHOSEN, metric: metric.key } : null;
}

/**
 * A name in a sentence. A method's links to its callers.
 * @param {string} name
 * @param {string} [key] As for allCallersView().
 */
export function linkedName(name, key) {
  const view = allCallersView(name, key);
  return view ? linkTo(view, shortName(name)) : shortName(name);
}
