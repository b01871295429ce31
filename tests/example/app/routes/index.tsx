import { Island } from "patties/render";
import TeaSearch from "@/islands/TeaSearch.tsx";

export const meta = { title: "Tea shop" };

export default function Home() {
  return (
    <main>
      <h1>Loose-leaf tea</h1>
      <Island name="TeaSearch">
        <TeaSearch />
      </Island>
      <a href="/teas">All teas</a> <a href="/guides/brewing/green">Brewing Q&A</a>
    </main>
  );
}
