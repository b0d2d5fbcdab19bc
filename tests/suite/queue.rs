//! The rotating queue.

use std::collections::VecDeque;

use needlework::queue::{Order, OrderError, Rotation, bfs, deque, fenwick};
use proptest::prelude::*;

use crate::support::{Sandbox, seeded};

#[test]
fn the_three_examples_with_each_solver() {
    for solver in ["queue-bfs", "queue-deque", "queue-fenwick"] {
        for (input, answer) in [
            ("10 3\n1 2 3\n", "0\n"),
            ("10 3\n2 9 5\n", "8\n"),
            ("32 6\n27 16 30 11 6 23\n", "59\n"),
        ] {
            assert_eq!(Sandbox::new().pipe(&format!("queue -a {solver}"), input).ok(), answer);
        }
    }
    assert_eq!(
        Sandbox::new().pipe("queue --moves", "10 3\n2 9 5").ok(),
        "8\nleft 1 take 2\nright 3 take 9\nleft 4 take 5\n"
    );
}

#[test]
fn bad_orders_are_refused() {
    let cases = [
        ("5 3\n1 2\n2\n", "line 3: element 2 is repeated"),
        ("5 2\n1 6\n", "line 2: element 6 is out of range"),
        ("5 2\n0 -1\n", "out of range"),
        ("5 2\n1\n", "too few elements"),
        ("5 2\n1 2 3\n", "too many elements"),
        ("5 6\n", "line 1: M = 6 is too many"),
        ("99999999999 1\n1\n", "the limit is"),
    ];
    for (input, cause) in cases {
        Sandbox::new().pipe("queue", input).refuses(&[cause]);
    }
}

#[test]
fn an_error_says_which_element_is_bad() {
    assert_eq!(Order::new(u32::MAX, vec![]), Err(OrderError::TooLarge));
    let out_of_range = OrderError::OutOfRange { index: 0, element: 2, size: 1 };
    assert_eq!(Order::new(1, vec![2]), Err(out_of_range));
    assert_eq!(Order::new(2, vec![1, 1]), Err(OrderError::Repeated { index: 1, element: 1 }));
}

#[test]
fn the_farthest_order_costs_half_the_queue_each_time() {
    let sandbox = Sandbox::new();
    let most: u64 = (1..=101).map(|len| len / 2).sum();
    assert_eq!(
        sandbox.pipe("queue", sandbox.run("generate QueueFarthest -n 101").ok()).ok(),
        format!("{most}\n")
    );
}

fn order() -> impl Strategy<Value = Order> {
    let shuffled =
        (1u32..60).prop_flat_map(|size| Just((1..=size).collect::<Vec<_>>()).prop_shuffle());
    (shuffled, 0usize..90).prop_map(|(all, taken)| {
        Order::new(all.len() as u32, all.into_iter().take(taken).collect()).unwrap()
    })
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn the_solvers_agree_and_their_plans_replay(order in order()) {
        let plan: Vec<Rotation> = fenwick(&order).collect();
        prop_assert_eq!(&bfs(&order).collect::<Vec<_>>(), &plan);
        prop_assert_eq!(&deque(&order).collect::<Vec<_>>(), &plan);
        prop_assert_eq!(plan.len(), order.elements().len());
        let mut queue: VecDeque<u32> = (1..=order.size()).collect();
        for (rotation, &element) in plan.into_iter().zip(order.elements()) {
            match rotation {
                Rotation::Left(steps) => queue.rotate_left(steps as usize),
                Rotation::Right(steps) => queue.rotate_right(steps as usize),
            }
            prop_assert_eq!(queue.pop_front(), Some(element));
        }
    }
}
