import { useState } from "react";
import { formatPrice, type Price } from "@/lib/price.ts";

interface Props extends Price {
  tea: string;
}

export default function BuyButton({ tea, ...price }: Props) {
  const [outcome, setOutcome] = useState<string>();
  const buy = async () => {
    const response = await fetch("/api/orders", { method: "POST", body: JSON.stringify({ tea }) });
    setOutcome(response.ok ? "Ordered" : "Sold out");
  };
  return (
    <button type="button" onClick={buy}>
      {outcome ?? `Buy 100 g for ${formatPrice(price)}`}
    </button>
  );
}
