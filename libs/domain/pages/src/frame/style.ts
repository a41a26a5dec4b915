/** Pages carry it inline, and the content security policy allows it by its hash. No element has a style attribute. */
export const STYLE = `
:root { color-scheme: light dark; --paper: #fff; --panel: #f5f6f8; --ink: #1b1f27; --faint: #555d6b; --line: #d5d9e0;
  --link: #1350b8; --good: #11632f; --good-paper: #dff5e5; --bad: #a3161b; --bad-paper: #fde7e6; --warn: #6f4a00;
  --warn-paper: #fdf1cf; --heat: 38 110 215; --series-1: #2563c9; --series-2: #c2570c; --series-3: #12806a;
  --series-4: #8b46c4; --series-5: #6b7280; --series-6: #b92d6b }
@media screen and (prefers-color-scheme: dark) { :root { --paper: #14171c; --panel: #1d2129; --ink: #e7eaf0;
  --faint: #a9b1bf; --line: #39404d; --link: #9cc2ff; --good: #8fe0a6; --good-paper: #15321f; --bad: #ffaca6;
  --bad-paper: #421c1d; --warn: #f3d083; --warn-paper: #382d10; --series-1: #79aaff; --series-2: #f5a05c;
  --series-3: #55cbb0; --series-4: #c79bf0; --series-5: #a9b1bf; --series-6: #f48bb8 } }
* { box-sizing: border-box }
body { margin: 0; background: var(--paper); color: var(--ink); font: 15px/1.5 system-ui, sans-serif;
  overflow-wrap: break-word }
a { color: var(--link); text-underline-offset: .15em }
:focus-visible { outline: 3px solid var(--link); outline-offset: 2px }
h1 { font-size: 1.6rem; line-height: 1.25; margin: .4rem 0 .6rem; overflow-wrap: anywhere }
h2 { font-size: 1.2rem; margin: 2.2rem 0 .5rem }
h3, h4 { font-size: 1rem; margin: 1.3rem 0 .4rem }
:is(h2, h3, h4, h5, h6) > a { color: inherit; text-decoration: none }
:is(h2, h3, h4, h5, h6) > a:is(:hover, :focus)::after { content: ' #' / ''; color: var(--faint) }
p, ul, ol { margin: .5rem 0; max-width: 52rem }
ul, ol { padding-left: 1.3rem }
li + li { margin-top: .3rem }
code, pre { font: .87em/1.45 ui-monospace, monospace; overflow-wrap: anywhere }
pre { background: var(--panel); border-radius: 6px; padding: .8rem; white-space: pre-wrap }
.payload { max-height: 32rem; overflow: auto }
.excerpt { font-weight: 400; display: -webkit-box; -webkit-box-orient: vertical; -webkit-line-clamp: 2; overflow: hidden }
summary { cursor: pointer; padding: .25rem 0 }
main, .masthead > div { max-width: 76rem; margin: 0 auto; padding: 1rem 1rem 3rem }
.masthead { background: var(--panel); border-bottom: 1px solid var(--line) }
.masthead > div { display: flex; flex-wrap: wrap; align-items: center; gap: .2rem 1.4rem; padding: .5rem 1rem }
.masthead nav { display: flex; flex-wrap: wrap; gap: 0 1rem; order: 1; flex: 1 1 100% }
.masthead [role=search] { margin-left: auto; flex: 0 1 18rem; min-width: 0 }
.masthead input { width: 100% }
.masthead a { color: var(--ink); text-decoration: none; padding: .35rem 0 }
.masthead a:hover, .masthead [aria-current] { box-shadow: 0 2px var(--link) }
.masthead [aria-current] { font-weight: 600 }
.skip:not(:focus), .unseen { position: absolute; width: 1px; height: 1px; overflow: hidden; clip-path: inset(50%) }
.faint, .trail, .none { color: var(--faint) }
.none { font-style: italic }
a.pager { margin-right: .6rem }
.trail { margin: 0; font-size: .9rem }
.nowrap, .badge { white-space: nowrap }
[role=alert]:focus, [role=status]:focus { outline: none }
.wraps .badge { display: inline-block; white-space: normal; min-width: 7.5rem }
.scroll { overflow-x: auto; margin: .6rem 0; position: relative }
table { border-collapse: collapse; width: 100%; font-variant-numeric: tabular-nums }
th, td { border-bottom: 1px solid var(--line); padding: .4rem .6rem; text-align: left; vertical-align: top;
  max-width: 22rem }
thead th { color: var(--faint); font-size: .85rem; vertical-align: bottom }
tbody th { font-weight: 500 }
.long { overflow-wrap: anywhere }
:is(th, td):has(.long) { min-width: 9rem }
.number { text-align: right }
.prose { min-width: 14rem; max-width: 40rem }
.marks .badge { padding: .08rem .3rem; margin-right: .15rem }
.marks a { text-decoration: none; display: inline-block; padding: .15rem 0; min-width: 1.5rem }
tr.bad > * { background: var(--bad-paper) }
.badge { border-radius: 4px; padding: .08rem .4rem; font-size: .85em; font-weight: 600; background: var(--panel);
  box-shadow: inset 0 0 0 1px var(--line) }
.badge.good { color: var(--good); background: var(--good-paper) }
.badge.bad { color: var(--bad); background: var(--bad-paper) }
.badge.warn { color: var(--warn); background: var(--warn-paper) }
.notice { border-left: 4px solid var(--line); background: var(--panel); border-radius: 0 6px 6px 0;
  padding: .5rem .9rem; margin: 1rem 0 }
.notice h2 { font-size: 1rem; margin: .9rem 0 .2rem }
.notice.bad { border-color: var(--bad); background: var(--bad-paper) }
.notice.warn { border-color: var(--warn); background: var(--warn-paper) }
.notice.good { border-color: var(--good); background: var(--good-paper) }
.columns { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(19rem, 100%), 1fr)); gap: 1rem;
  margin: 1rem 0; align-items: start }
.card { border: 1px solid var(--line); border-radius: 8px; padding: .8rem 1rem; min-width: 0 }
.card > :first-child { margin-top: 0 }
.facts { display: grid; grid-template-columns: fit-content(40%) minmax(0, 1fr); gap: .25rem 1.2rem; margin: .8rem 0 }
.facts dt { color: var(--faint) }
.facts dd { margin: 0 }
.fields { display: flex; flex-wrap: wrap; align-items: end; gap: .6rem .9rem; margin: .8rem 0 }
.fields label { display: grid; grid-template-columns: minmax(0, 1fr); min-width: 0; gap: .1rem; font-size: .85rem; color: var(--faint); max-width: 100% }
.fields .short { flex: 0 1 10.5rem }
.fields .wide { flex: 1 1 16rem }
.fields .tick { display: flex; gap: .4rem; align-items: center; padding: .45rem 0 }
input, select, button { font: 15px/1.3 system-ui, sans-serif; color: var(--ink); background: var(--paper);
  border: 1px solid var(--faint); border-radius: 5px; padding: .4rem .55rem; max-width: 100% }
input[type=checkbox] { width: 1.15rem; height: 1.15rem; margin: .15rem 0 }
button { background: var(--panel); font-weight: 600; cursor: pointer }
.columns.wide { grid-template-columns: repeat(auto-fit, minmax(min(30rem, 100%), 1fr)) }
tr:has(:target) > *, .timeline > :target { background: var(--panel); box-shadow: inset 0 -2px var(--link) }
.timeline { list-style: none; padding: 0 }
.timeline > li { border-left: 4px solid var(--line); padding: .1rem .9rem; margin: .6rem 0; break-inside: avoid }
.timeline > .bad { border-color: var(--bad) }
.timeline > .warn { border-color: var(--warn); border-left-style: dashed }
.timeline p { margin: .2rem 0 }
figure { margin: .6rem 0 }
figure svg { display: block; max-width: 100%; height: auto; font: 12px system-ui, sans-serif }
.legend { display: flex; flex-wrap: wrap; gap: .1rem 1rem; font-size: .85rem }
nav.legend { font-size: inherit; margin: .6rem 0 }
nav.legend a { padding: .15rem 0 }
.beside { display: flex; flex-wrap: wrap; gap: 0 1.5rem; align-items: start }
.beside > div { flex: 1 1 34rem; min-width: 0 }
.uncounted { border: 3px dashed var(--bad); border-radius: 8px; padding: 0 .8rem; margin: 1rem 0 }
.part { border-top: 3px solid var(--line); margin-top: 3rem; padding-top: .4rem }
.part > section > h2 { font-size: 1.45rem; margin-top: .6rem; overflow-wrap: anywhere }
.heat td { border: 2px solid var(--paper) }
.heat small, .range { display: block; font-size: .8rem; font-weight: 400 }
.heat-1 { background: rgb(var(--heat) / .08) }
.heat-2 { background: rgb(var(--heat) / .18) }
.heat-3 { background: rgb(var(--heat) / .29) }
.heat-4 { background: rgb(var(--heat) / .41) }
.heat-5 { background: rgb(var(--heat) / .54) }
[class*=heat-] a, [class*=heat-] .faint { color: var(--ink) }
@media screen and (max-width: 44rem) {
  h1 { font-size: 1.35rem }
  .masthead > div { gap: .2rem .8rem }
  .masthead [role=search] { flex: 1 1 6rem }
  .masthead nav { font-size: .9rem; gap: 0 .8rem }
  .masthead nav a { padding: .2rem 0 }
  .compact :is(th, td) { padding: .3rem .2rem; font-size: .8rem; min-width: 0; max-width: 8rem }
  .compact tbody th { overflow-wrap: anywhere; min-width: 4.5rem }
  .cards, .cards :is(tbody, tr, th, td) { display: block }
  .cards thead { position: absolute; width: 1px; height: 1px; overflow: hidden; clip-path: inset(50%) }
  .cards tbody tr { border-bottom: 1px solid var(--line); padding: .45rem 0 }
  .cards tbody :is(th, td) { border: 0; padding: .1rem .4rem; min-width: 0; max-width: none; text-align: left; white-space: normal }
  .cards tbody td { position: relative; padding-left: 38%; display: flow-root }
  .cards tbody td:empty { display: none }
  .cards td::before { content: attr(data-name); float: left; width: 56%; margin-left: -60%; color: var(--faint); font-size: .85rem }
  .cards tbody td.prose { padding-left: .4rem }
  .cards td.prose::before { float: none; display: block; width: auto; margin: 0 }
  .cards .badge { white-space: normal }
}
@page { size: A4; margin: 12mm }
@media print {
  body { font-size: 9pt; line-height: 1.3; print-color-adjust: exact }
  h1 { font-size: 15pt }
  h2 { font-size: 12pt; margin-top: 1rem }
  h3, h4 { font-size: 10pt; margin-top: .6rem }
  p, ul, ol { max-width: none }
  a { color: inherit; text-decoration: none }
  .masthead, .skip, .fields, .pager, .actions, input, button { display: none }
  main { max-width: none; padding: 0 }
  .scroll, .payload { overflow: visible; max-height: none }
  .excerpt { display: block }
  th, td, thead th, .heat small, .range { font-size: 7.5pt }
  th, td { padding: .15rem .25rem; max-width: 11rem }
  td.nowrap, th.nowrap, td > .nowrap, .badge { white-space: normal }
  .prose { min-width: 8rem; max-width: 24rem }
  .beside { flex-wrap: nowrap }
  .beside > div { flex-basis: 0 }
  .beside figure { max-width: 70mm }
  .columns { grid-template-columns: repeat(auto-fit, minmax(85mm, 1fr)) }
  .timeline > li { margin: .25rem 0 }
  tr, figure, .beside:has(figure) { break-inside: avoid }
  h2, h3, h4, summary { break-after: avoid }
  :not(.unprinted)::details-content { content-visibility: visible }
}
`;
