// This folder is copied into the React demo, whose source and packages it uses.
export default { turbopack: { root: `${import.meta.dirname}/../..` } };
