//! The batch protocol: the one definition of a request and a response, shared by every interface.

mod fields;
mod inputs;
mod json;
mod request;
mod response;
#[cfg(test)]
mod tests;

pub use request::Request;
pub use response::Response;
