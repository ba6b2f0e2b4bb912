#pragma once

#include <string_view>

namespace worklog {

// Unattended time differs from counted time by pattern as well as colour.
inline constexpr std::string_view kReportStyle = R"css(
:root { color-scheme: light dark; --page: #f6f6f3; --card: #fff; --ink: #1d2125; --soft: #5b646d; --line: #dfe1dd;
  --track: #eeefec; --counted: #1f6fb2; --unattended: #a8610a; }
@media (prefers-color-scheme: dark) {
  :root { --page: #14171a; --card: #1e2227; --ink: #e7eaed; --soft: #a1aab3; --line: #333a41; --track: #292f35;
    --counted: #63aef0; --unattended: #e3a552; }
}
* { box-sizing: border-box; }
body { margin: 0; background: var(--page); color: var(--ink); font: 15px/1.5 system-ui, sans-serif; overflow-wrap: anywhere; }
main { max-width: 62rem; margin: 0 auto; padding: 1.5rem 1rem 3rem; }
h1 { margin: 0; font-size: 1.6rem; }
h2 { margin: 0 0 .75rem; font-size: 1.05rem; }
h3 { margin: 0; font-size: 1rem; }
p { margin: .25rem 0; }
.soft { color: var(--soft); font-size: .87rem; }
section, .figure { background: var(--card); border: 1px solid var(--line); border-radius: .6rem; padding: 1rem; min-width: 0; }
section { margin-top: 1rem; }
.figures { display: grid; grid-template-columns: repeat(auto-fit, minmax(9.5rem, 1fr)); gap: 1rem; margin-top: 1rem; }
.figure b { display: block; font-size: 1.45rem; line-height: 1.3; }
.columns { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(20rem, 100%), 1fr)); gap: 0 1rem; align-items: start; }
.counted { background: var(--counted); }
.unattended { background: repeating-linear-gradient(135deg, var(--unattended) 0 1.5px, transparent 1.5px 6px); }
.key { display: inline-block; width: 1.6rem; height: .8rem; margin-right: .35rem; border-radius: 2px; vertical-align: -1px; }
.legend span { display: inline-block; margin-right: 1rem; }
.row { display: grid; grid-template-columns: minmax(0, 2fr) minmax(0, 3fr); gap: .25rem 1rem; align-items: center; padding: .45rem 0; }
.row + .row { border-top: 1px solid var(--line); }
.track { position: relative; height: 1.1rem; background: var(--track); border-radius: 3px; overflow: hidden; }
.track i { position: absolute; top: 0; bottom: 0; min-width: 2px; }
.axis { display: flex; justify-content: space-between; gap: 1rem; }
.days { display: flex; align-items: flex-end; height: 8rem; margin-top: 1.5rem; border-bottom: 1px solid var(--line); }
.days div { flex: 1 1 0; position: relative; min-width: 0; background: var(--counted); }
.days.few { gap: 3px; }
.days.few div { border-radius: 3px 3px 0 0; }
.days span { position: absolute; bottom: 100%; width: 100%; text-align: center; white-space: nowrap; }
table { width: 100%; border-collapse: collapse; }
th { width: 9.5rem; font-weight: normal; text-align: left; }
td.number { width: 4rem; padding-right: .6rem; text-align: right; font-variant-numeric: tabular-nums; }
td div { height: .6rem; min-width: 2px; border-radius: 2px; }
article + article { margin-top: .75rem; padding-top: .75rem; border-top: 1px solid var(--line); }
.stored { white-space: pre-wrap; }
@media (max-width: 40rem) {
  .row { grid-template-columns: minmax(0, 1fr); }
  .figure b { font-size: 1.15rem; }
}
)css";

}  // namespace worklog
