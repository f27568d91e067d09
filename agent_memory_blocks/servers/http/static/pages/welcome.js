// What to do first, for a store that is empty.
import { html } from "../lib/preact.js"

export const Welcome = () => html`<section class="card stack welcome">
  <h2>Nothing is remembered here yet</h2>
  <ol>
    <li>Start with what you have. In this project's folder, run <code>agent-memory init</code>. It brings in your past
      conversations, commits and instruction files, and asks first.</li>
    <li>Connect your agents with <code>agent-memory install</code>, if you have not yet. They then fill memory as they
      work.</li>
    <li>Or write the first fact yourself: edit one of the blocks below.</li>
  </ol>
</section>`
