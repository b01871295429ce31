//! Work for the thread that owns some state. A panic ends only the task that it is in.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::Instant;

use tokio::sync::oneshot;

type Task<S> = Box<dyn FnOnce(&mut S) + Send>;

pub struct Queue<S>(Sender<Option<Task<S>>>);

pub struct Tasks<S>(Receiver<Option<Task<S>>>);

impl<S> Queue<S> {
    pub fn new() -> (Self, Tasks<S>) {
        let (sender, receiver) = mpsc::channel();
        (Self(sender), Tasks(receiver))
    }

    pub fn tell(&self, task: impl FnOnce(&mut S) + Send + 'static) {
        self.0.send(Some(Box::new(task))).ok();
    }

    /// Queues at once, not when it is awaited. If it is cancelled first, the task is skipped.
    /// `None` if the task panics.
    pub fn request<T, F>(&self, task: F) -> impl Future<Output = Option<T>> + use<S, T, F>
    where
        T: Send + 'static,
        F: FnOnce(&mut S) -> T + Send + 'static,
    {
        let (answer, answered) = oneshot::channel();
        self.tell(move |state| {
            if !answer.is_closed() {
                answer.send(task(state)).ok();
            }
        });
        async { answered.await.ok() }
    }

    pub fn close(&self) {
        self.0.send(None).ok();
    }
}

impl<S> Clone for Queue<S> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<S> Tasks<S> {
    /// Waits for a task or for `deadline`, and runs all that are there. False once it is closed.
    pub fn run(&self, state: &mut S, deadline: Option<Instant>) -> bool {
        let first = match deadline {
            Some(at) => self.0.recv_timeout(at.saturating_duration_since(Instant::now())),
            None => self.0.recv().map_err(RecvTimeoutError::from),
        };
        let first = match first {
            Ok(task) => task,
            Err(error) => return error == RecvTimeoutError::Timeout,
        };
        let tasks: Vec<_> = std::iter::once(first).chain(self.0.try_iter()).collect();
        tasks.into_iter().all(|task| task.map(|task| survive(|| task(state))).is_some())
    }
}

/// False if `work` panics. The panic's message has gone to stderr.
pub fn survive(work: impl FnOnce()) -> bool {
    catch_unwind(AssertUnwindSafe(work)).is_ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn a_panic_fails_its_own_request_and_a_cancelled_one_never_runs() {
        let (queue, tasks) = Queue::<u32>::new();
        let panicking = queue.request(|_| -> u32 { panic!("on purpose") });
        drop(queue.request(|count| *count += 10));
        let next = queue.request(|count| *count + 1);

        assert!(tasks.run(&mut 0, None));
        assert_eq!(panicking.await, None);
        assert_eq!(next.await, Some(1));
    }
}
