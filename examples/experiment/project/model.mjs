const features = ([x, y]) => [1, x, y];

/** Logistic regression, trained by stochastic gradient descent. Gives the chance that a point is inside. */
export function train(examples, { rate, epochs }) {
  const weights = features([0, 0]).map(() => 0);
  const predict = (point) => 1 / (1 + Math.exp(-features(point).reduce((sum, f, i) => sum + f * weights[i], 0)));
  for (let epoch = 0; epoch < epochs; epoch++) {
    for (const { point, label } of examples) {
      const error = label - predict(point);
      for (const [i, f] of features(point).entries()) weights[i] += rate * error * f;
    }
  }
  return predict;
}
