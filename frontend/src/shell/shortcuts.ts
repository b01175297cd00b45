/** The keys that a control mentions too. All the others are in commands.ts. */
export const shortcuts = {
  palette: "Mod+K",
  newChat: "Mod+Shift+O",
  openFolder: "Mod+O",
  activity: "Mod+\\",
  approval: "Mod+J",
};
