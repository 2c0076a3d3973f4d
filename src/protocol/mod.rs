//! The request and response that the command line, Python and JavaScript share.
