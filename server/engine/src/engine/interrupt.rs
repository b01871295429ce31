//! Lets one thread withdraw the question that another is waiting on.

use std::sync::Arc;

use parking_lot::Mutex;

#[derive(Clone, Default)]
pub struct Interrupt(Arc<Mutex<State>>);

#[derive(Default)]
struct State {
    is_raised: bool,
    cancel: Option<Box<dyn Fn() + Send>>,
}

impl Interrupt {
    pub fn raise(&self) {
        let mut state = self.0.lock();
        state.is_raised = true;
        state.cancel.iter().for_each(|cancel| cancel());
    }

    pub fn lower(&self) {
        self.0.lock().is_raised = false;
    }

    pub fn is_raised(&self) -> bool {
        self.0.lock().is_raised
    }

    /// Runs `work`, and calls `cancel` if this is raised meanwhile or was raised before.
    pub fn during<T>(&self, cancel: impl Fn() + Send + 'static, work: impl FnOnce() -> T) -> T {
        {
            let mut state = self.0.lock();
            if state.is_raised {
                cancel();
            }
            state.cancel = Some(Box::new(cancel));
        }
        let outcome = work();
        self.0.lock().cancel = None;
        outcome
    }
}
