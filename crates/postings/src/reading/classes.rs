//! Questions about a run of word classes.

pub trait Classes<Class> {
    fn has_any(&self, wanted: &[Class]) -> bool;
    fn first_of(&self, wanted: &[Class]) -> Option<usize>;
    fn last_of(&self, wanted: &[Class]) -> Option<usize>;
    fn count_of(&self, wanted: Class) -> usize;
    /// At most the first `count`.
    fn head(&self, count: usize) -> &[Class];
    /// At most the last `count`.
    fn tail(&self, count: usize) -> &[Class];
    /// The stretch around `index` that holds none of `bounds`.
    fn around(&self, index: usize, bounds: &[Class]) -> &[Class];
}

impl<Class: PartialEq> Classes<Class> for [Class] {
    fn has_any(&self, wanted: &[Class]) -> bool {
        self.first_of(wanted).is_some()
    }

    fn first_of(&self, wanted: &[Class]) -> Option<usize> {
        self.iter().position(|class| wanted.contains(class))
    }

    fn last_of(&self, wanted: &[Class]) -> Option<usize> {
        self.iter().rposition(|class| wanted.contains(class))
    }

    fn count_of(&self, wanted: Class) -> usize {
        self.iter().filter(|class| **class == wanted).count()
    }

    fn head(&self, count: usize) -> &[Class] {
        &self[..count.min(self.len())]
    }

    fn tail(&self, count: usize) -> &[Class] {
        &self[self.len().saturating_sub(count)..]
    }

    fn around(&self, index: usize, bounds: &[Class]) -> &[Class] {
        let start = self[..index].last_of(bounds).map_or(0, |bound| bound + 1);
        let end = self[index..].first_of(bounds).map_or(self.len(), |bound| index + bound);
        &self[start..end]
    }
}
