//! Runs a test on the usual practice company and on the contrary one.

/// Makes two tests of each function, `name::usual` and `name::contrary`, and hands them the company's options.
#[macro_export]
macro_rules! on_both_companies {
    ($($(#[$attribute:meta])* fn $name:ident($options:ident) $body:block)+) => {$(
        $(#[$attribute])*
        fn $name($options: sevdesk_mcp::practice::Options) $body

        mod $name {
            use sevdesk_mcp::practice::Options;

            #[test]
            fn usual() {
                super::$name(Options::today());
            }

            #[test]
            fn contrary() {
                super::$name(Options { contrary: true, ..Options::today() });
            }
        }
    )+};
}
