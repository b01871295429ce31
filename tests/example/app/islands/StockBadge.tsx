export default function StockBadge({ grams }: { grams: number }) {
  return <output>{grams < 500 ? `Only ${grams} g left` : "In stock"}</output>;
}
