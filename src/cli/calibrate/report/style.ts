export const STYLE = `
:root { color-scheme: light dark; --page: #fff; --text: #1b1e23; --soft: #59616d; --line: #dde1e7; --model: #2459c4; --seen: #b8500a; --flag: #b3261e }
@media (prefers-color-scheme: dark) {
  :root { --page: #15181d; --text: #e6e9ee; --soft: #a0a8b5; --line: #333a45; --model: #85aeff; --seen: #ffab66; --flag: #ff9a91 }
}
body { background: var(--page); color: var(--text); font: 15px/1.5 system-ui, sans-serif; max-width: 1100px; margin: 0 auto; padding: 24px; overflow-wrap: anywhere }
h2 { margin-top: 36px }
h3, article p { margin: 4px 0 }
a { color: var(--model) }
.note, dt { color: var(--soft); font-size: 13px }
.flag { color: var(--flag) }
dl { display: flex; flex-wrap: wrap; gap: 12px 40px }
dd { margin: 0; font-size: 24px }
.charts, .cards { display: grid; gap: 16px; grid-template-columns: repeat(auto-fit, minmax(min(320px, 100%), 1fr)) }
.cards { grid-template-columns: repeat(auto-fill, minmax(min(320px, 100%), 1fr)) }
article { border: 1px solid var(--line); border-radius: 8px; padding: 12px; break-inside: avoid }
article:target { outline: 2px solid var(--model) }
.scroll { overflow: auto; max-height: 70vh }
table { border-collapse: collapse; width: 100%; font-size: 13px; font-variant-numeric: tabular-nums }
th, td { padding: 3px 8px; border-bottom: 1px solid var(--line); text-align: right; overflow-wrap: normal }
th:first-child, td:first-child { text-align: left; overflow-wrap: anywhere; min-width: 5em }
thead th { position: sticky; top: 0; background: var(--page) }
@media print { .scroll { max-height: none } }
`;
