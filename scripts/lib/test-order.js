/** On a fresh clone jest knows no durations. Starting the slow files first keeps one from running alone at the end. */
export default class TestOrder {
  sort(tests) {
    const rank = ({ path }) =>
      [/examples|answers|write\/privacy/, /\/test\/e2e\//, /./].findIndex((slow) => slow.test(path));
    return tests.toSorted((a, b) => rank(a) - rank(b) || a.path.localeCompare(b.path));
  }

  cacheResults() {}
}
