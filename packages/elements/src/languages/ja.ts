// Model-translated.
export default {};
