/** Where something private stands in a file. It never holds the text itself. */
export interface Leak {
  file: string;
  line: number;
  rule: string;
}
