// The Search page: one search over every kind of memory.
import { html } from "../lib/preact.js"
import { PageHead } from "../parts/basics.js"
import { SearchResults } from "../parts/results.js"

export const SearchPage =
  () => html`<${PageHead} title="Search"
    about="Blocks, notes, the journal, sessions and commits, by meaning and by words." />
  <${SearchResults} label="Search memory"
    nothingYet="There is nothing to search yet. Run agent-memory init in this project to start with what you have." />`
