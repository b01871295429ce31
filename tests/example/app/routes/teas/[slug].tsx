import { Island } from "patties/render";
import BuyButton from "@/islands/cart/BuyButton.tsx";
import SteepTimer from "@/islands/SteepTimer.tsx";
import StockBadge from "@/islands/StockBadge.tsx";
import { findTea } from "@/lib/teas.ts";

export default function TeaPage({ slug }: { slug: string }) {
  const tea = findTea(slug);
  if (!tea) return <p>We do not sell that tea.</p>;
  const offer = {
    tea: slug,
    cents: tea.centsPer100g,
    currency: process.env.PUBLIC_CURRENCY ?? "EUR",
  };
  return (
    <main>
      <h1>{tea.name}</h1>
      <Island name="StockBadge" props={{ grams: tea.gramsInStock }}>
        <StockBadge grams={tea.gramsInStock} />
      </Island>
      <Island name="cart-BuyButton" props={offer}>
        <BuyButton {...offer} />
      </Island>
      <Island name="SteepTimer" props={{ seconds: tea.steepSeconds }}>
        <SteepTimer seconds={tea.steepSeconds} />
      </Island>
    </main>
  );
}
