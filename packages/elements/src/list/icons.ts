export const composeIcon =
  "M11 4.5H7.5a3 3 0 0 0-3 3v9a3 3 0 0 0 3 3h9a3 3 0 0 0 3-3V13M9.5 14.5l.6-3.1 7.3-7.3a1.8 1.8 0 0 1 2.5 2.5l-7.3 7.3z";
export const searchIcon = "M11 4.5a6.5 6.5 0 1 0 0 13 6.5 6.5 0 0 0 0-13zM15.8 15.8L20 20";
export const dotsIcon = "M5.5 12h.01M12 12h.01M18.5 12h.01";
export const downloadIcon = "M12 4v11M7.5 10.5L12 15l4.5-4.5M5 19.5h14";
const box = "M4 4.5h16V9H4zM5.5 9v8.5a2 2 0 0 0 2 2h9a2 2 0 0 0 2-2V9";
export const archiveIcon: string = `${box}M10 13h4`;
export const restoreIcon: string = `${box}M12 17v-4.5M9.8 14.5L12 12.3l2.2 2.2`;
export const trashIcon =
  "M4.5 7h15M9.5 7V4.5h5V7M6.5 7l.8 11.1a2 2 0 0 0 2 1.9h5.4a2 2 0 0 0 2-1.9L17.5 7M10.2 11v5M13.8 11v5";
