"""A random forest, kept as flat arrays of all its trees' nodes."""

import numpy as np

from genre_rerank import Floats, Learner, SparseRow, TrainingSet, hookimpl


class Forest(Learner):
    """A random forest."""

    name = "forest"
    defaults = {"trees": 100}

    def fit(self, data: TrainingSet) -> None:
        from sklearn.ensemble import RandomForestRegressor

        # Squared error on 0/1 targets is Gini impurity, and it also allows several genres a page.
        forest = RandomForestRegressor(
            self.settings["trees"], max_features="sqrt", random_state=data.seed
        )
        trees = [each.tree_ for each in forest.fit(data.matrix, data.targets.astype(float))]
        roots = np.cumsum([0, *(tree.node_count for tree in trees[:-1])])
        children = np.vstack([np.column_stack([t.children_left, t.children_right]) for t in trees])
        own_root = np.repeat(roots, [tree.node_count for tree in trees])[:, None]
        itself = np.arange(len(children))[:, None]
        self.state = {
            "roots": roots,
            "children": np.where(children < 0, itself, children + own_root).astype(np.int32),
            "columns": np.concatenate([tree.feature for tree in trees]).clip(0).astype(np.int32),
            "thresholds": np.concatenate([tree.threshold for tree in trees]),
            "shares": np.vstack([tree.value[:, :, 0] for tree in trees]).astype(np.float32),
            "depth": max(tree.max_depth for tree in trees),
            "width": data.matrix.shape[1],
        }

    def predict(self, row: SparseRow) -> Floats:
        state = self.state
        values, nodes = row.dense(state["width"]), state["roots"]
        for _ in range(state["depth"]):  # all the trees at once; a leaf is its own child
            right = values[state["columns"][nodes]] > state["thresholds"][nodes]
            nodes = state["children"][nodes, right.astype(int)]
        return np.asarray(state["shares"][nodes].mean(axis=0))


@hookimpl
def register_learners() -> list[type[Learner]]:
    return [Forest]
