import { type FC, useEffect, useState } from "react";

type Props = { seconds: number; label?: string };

const SteepTimer: FC<Props> = ({ seconds, label = "Steep" }) => {
  const [left, setLeft] = useState(0);
  useEffect(() => {
    if (left === 0) return;
    const tick = setTimeout(() => setLeft(left - 1), 1000);
    return () => clearTimeout(tick);
  }, [left]);
  return (
    <button type="button" onClick={() => setLeft(seconds)}>
      {left > 0 ? `${left} s` : label}
    </button>
  );
};

export default SteepTimer;
