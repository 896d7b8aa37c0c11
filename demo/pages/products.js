// The server and the page both read this. `shape` is a class in shop.css.
export const products = {
  "Tapered pot": { price: 14, shape: "tapered" },
  "Round planter": { price: 26, shape: "round" },
  "Tall cylinder": { price: 22, shape: "tall" },
  "Low bowl": { price: 19, shape: "bowl" },
};

export const totalOf = (names) => `€${names.reduce((sum, name) => sum + products[name].price, 0)}`;

export const requests = [
  { label: "Find an order", prompt: "Where is order 1042?" },
  { label: "Get a refund", prompt: "Refund order 1017, please" },
  { label: "Fill the basket", prompt: "Add the round planter to my basket" },
];
