export const Brand = () => (
  <p className="brand">
    <img src="./icon.svg" alt="" width={24} height={24} /> Threadkeep
  </p>
);
