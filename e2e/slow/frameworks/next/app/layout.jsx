import "../../../frameworks.css";

export const metadata = { title: "Notebook in Next.js", icons: "data:," };

export default function Layout({ children }) {
  return (
    <html lang="en">
      <body>{children}</body>
    </html>
  );
}
