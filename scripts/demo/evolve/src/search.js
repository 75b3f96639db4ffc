export function search(db, word) {
  return db.all(`select * from products where name = '${word}'`);
}

export const PAGE = 20;
