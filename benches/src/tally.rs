/// The context of every counting workload. Each action and hook adds one to a counter of its own.
#[derive(Clone, Hash)]
pub struct Tally([u32; 1024]);

impl Tally {
    pub fn new() -> Self {
        Self([0; 1024])
    }

    #[inline]
    pub fn hit(&mut self, counter: usize) {
        self.0[counter] += 1;
    }
}
