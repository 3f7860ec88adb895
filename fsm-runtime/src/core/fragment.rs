//! What generated code wraps around the user's fragments.

/// Runs a fragment, so that `return` ends only the fragment.
#[inline(always)]
pub fn fragment<R>(body: impl FnOnce() -> R) -> R {
    body()
}

/// Makes rustc report a `try` whose value is not a `Result` at that value.
#[inline(always)]
pub const fn attempt<T, E>(result: Result<T, E>) -> Result<T, E> {
    result
}

/// A context parameter that is not a reference.
#[diagnostic::on_unimplemented(
    message = "a context parameter is a reference or a `Copy` value, and `{Self}` is not `Copy`",
    label = "write `&mut {Self}`, or `&{Self}` if it is only read"
)]
pub trait ByValue: Copy {}

#[diagnostic::do_not_recommend]
impl<T: Copy> ByValue for T {}

#[inline(always)]
pub const fn by_value<T: ByValue>(parameter: &T) -> T {
    *parameter
}
