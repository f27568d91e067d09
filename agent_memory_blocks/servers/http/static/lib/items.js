// The name and the address of each kind of item.
import { href } from "./address.js"

export const KINDS = {
  block: { noun: "Block", plural: "Blocks", link: ({ id }, more) => href("blocks", { name: id, ...more }) },
  note: {
    noun: "Note",
    plural: "Notes and rules",
    link: ({ id, folder }, more) => href("note", { folder, id, ...more }),
  },
  journal: { noun: "Journal", plural: "Journal", link: ({ id }, more) => href("entry", { id, ...more }) },
  session: {
    noun: "Session",
    plural: "Sessions",
    link: ({ id }, more) => href("session", { id: id.split("#")[0], turn: id.includes("#") && id, ...more }),
  },
  commit: { noun: "Commit", plural: "Commits", link: ({ id }, more) => href("commit", { id, ...more }) },
  relation: { noun: "Relation", plural: "Relations", link: () => href("relations") },
}

export const itemHref = (item, more) => KINDS[item.kind]?.link(item, more)

export const SCOPES = { project: "This project", team: "The team", global: "Every project" }
// The choices of a form's "where", out of the scopes that are switched on.
export const scopeChoices = (scopes) =>
  Object.fromEntries(Object.entries(SCOPES).filter(([scope]) => scopes.includes(scope)))
