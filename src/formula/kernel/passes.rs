//! Cutting a formula into passes, each of which reads no more fields than a kernel can.
//!
//! Where the arguments of an operation read too many fields between them, the widest is worked out first, in a pass of
//! its own. Its result is a temporary field, which one later pass reads.

use std::sync::Arc;

use crate::compute::MAX_INPUTS;
use crate::formula::per_point::{PointTerm, fields_of};

/// The start of the name of each temporary field. No field that a step names has a space in its name.
const TEMPORARY: &str = "pass ";

pub fn is_temporary(field: &str) -> bool {
    field.starts_with(TEMPORARY)
}

/// The terms of a formula's passes.
pub struct Passes {
    /// The passes that make temporary fields, in order, each with the name of its field.
    pub early: Vec<(Arc<str>, Vec<PointTerm>)>,
    /// The pass that gives the formula's value.
    pub last: Vec<PointTerm>,
}

impl Passes {
    pub fn of(terms: &[PointTerm]) -> Self {
        let mut early = Vec::new();
        let mut stack: Vec<Vec<PointTerm>> = Vec::new();
        for term in terms {
            let arity = if let PointTerm::Apply(operation) = term { operation.arity() } else { 0 };
            let mut arguments = stack.split_off(stack.len() - arity);
            while fields_of(arguments.iter().flatten()).len() > MAX_INPUTS {
                let widest = arguments.iter_mut().max_by_key(|argument| fields_of(argument.iter()).len());
                let name: Arc<str> = format!("{TEMPORARY}{}", early.len()).into();
                let reading = vec![PointTerm::Field(name.clone())];
                early.push((name, std::mem::replace(widest.expect("there are arguments"), reading)));
            }
            stack.push(arguments.into_iter().flatten().chain([term.clone()]).collect());
        }
        Self { early, last: stack.pop().expect("a formula leaves one value") }
    }

    /// The most temporary fields that exist at once.
    pub fn most_temporaries(&self) -> usize {
        let mut alive = Vec::new();
        let mut most = 0;
        for (name, terms) in &self.early {
            alive.push(&**name);
            most = most.max(alive.len());
            let read = fields_of(terms);
            alive.retain(|name| !read.contains(name));
        }
        most
    }
}
