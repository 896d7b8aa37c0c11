import { products, requests, totalOf } from "./products.js";

const assistant = document.querySelector("assistant-launcher");
const basket = JSON.parse(sessionStorage.getItem("basket") ?? "[]");

function showBasket() {
  if (basket.length === 0) return;
  const line = document.querySelector(".basket");
  line.textContent = `In your basket: ${basket.join(", ")} · ${totalOf(basket)}`;
  line.classList.add("filled");
}
showBasket();

// The server declares this tool, and one open tab runs each call.
assistant.pageTools = {
  add_to_basket({ product }) {
    basket.push(product);
    sessionStorage.setItem("basket", JSON.stringify(basket));
    showBasket();
    return `Added. The basket comes to ${totalOf(basket)}.`;
  },
};

function fromTemplate(id, texts) {
  const node = document.importNode(document.getElementById(id).content.firstElementChild, true);
  for (const field of node.querySelectorAll("[data-field]")) field.textContent = texts[field.dataset.field];
  return node;
}

// Until there is an order to show, returning nothing keeps the default card.
function orderCard({ result: order }) {
  if (!order?.items) return;
  const card = fromTemplate("order", { ...order, title: `Order ${order.number}` });
  for (const name of order.items) {
    const item = fromTemplate("item", { name, price: totalOf([name]) });
    item.querySelector(".picture").classList.add(products[name].shape);
    card.querySelector("ul").append(item);
  }
  return card;
}
assistant.renderers = { tool: { get_order: orderCard } };

assistant.starters = requests;

for (const button of document.querySelectorAll(".tries button")) {
  const { prompt } = requests.find(({ label }) => label === button.querySelector("b").textContent);
  button.addEventListener("click", async () => {
    assistant.open = true;
    await assistant.updateComplete;
    assistant.conversation.send({ text: prompt });
  });
}
