// Where the team's memory of the shown project is, for the wording of dialogs.

// `space` is the name of the hub's space that the project has joined, or null for the repository's folder.
export const team = { space: null }

export const onceCommitted = () => (team.space ? "" : " once you commit that")
