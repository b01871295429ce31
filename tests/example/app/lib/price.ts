export interface Price {
  cents: number;
  currency: string;
}

export const formatPrice = ({ cents, currency }: Price) =>
  new Intl.NumberFormat("en", { style: "currency", currency }).format(cents / 100);
