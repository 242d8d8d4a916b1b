/// Declares a struct whose fields are keys, and implements [`Keys`](crate::Keys) and
/// [`KeyValue`](crate::KeyValue) for it.
///
/// ```text
/// struct Name as "noun for messages" [modifiers of Table] {
///     /// What the key means.
///     #[serde(…)]
///     name: Type [modifiers of Key] getter = default;
/// }
/// rules Self::function;
/// ```
///
/// The modifiers are calls of [`Table`](crate::Table)'s and [`Key`](crate::Key)'s methods. A getter
/// gives the value of an `Option`, or else the default. The function after `rules` checks keys
/// against each other. All but the names and types are optional.
#[macro_export]
macro_rules! keys {
    (
        $(#[doc = $doc:literal])*
        $(#[derive $derives:tt])?
        $(#[serde $serde:tt])?
        $visibility:vis struct $name:ident as $noun:literal $([$($table_modifier:ident $table_arguments:tt),* $(,)?])? {
            $(
                $(#[doc = $key_doc:literal])*
                $(#[serde $key_serde:tt])?
                $key:ident: $type:ty $([$($modifier:ident $arguments:tt),* $(,)?] $($getter:ident = $default:expr)?)?;
            )*
        }
        $(rules $rules:expr;)?
    ) => {
        $(#[doc = $doc])*
        $(#[derive $derives])?
        $(#[serde $serde])?
        $visibility struct $name {
            $($(#[serde $key_serde])? pub(crate) $key: $type,)*
        }

        impl $name {
            $($($(
                pub(crate) fn $getter(&self) -> <$type as IntoIterator>::Item {
                    self.$key.unwrap_or($default.into())
                }
            )?)?)*
        }

        #[doc(hidden)]
        impl $crate::Keys for $name {
            fn table() -> &'static $crate::Table {
                static TABLE: std::sync::LazyLock<$crate::Table> = std::sync::LazyLock::new(|| {
                    let keys = vec![$(
                        $crate::Key::new::<$type>(stringify!($key), concat!($($key_doc),*))
                            $($(.$modifier $arguments)* $(.default({
                                let default: $type = Some($default.into());
                                default
                            }))?)?
                    ),*];
                    $crate::Table::new(stringify!($name), $noun, concat!($($doc),*), keys)
                        $($(.$table_modifier $table_arguments)*)?
                });
                &TABLE
            }

            fn fields(&self) -> impl Iterator<Item = (&'static $crate::Key, &dyn $crate::KeyValue)> {
                Self::table().keys.iter().zip([$(&self.$key as &dyn $crate::KeyValue),*])
            }

            $(fn check_rules(&self) -> Result<(), $crate::Invalid> {
                $rules(self)
            })?
        }

        #[doc(hidden)]
        impl $crate::KeyValue for $name {
            fn value_type() -> $crate::ValueType {
                $crate::ValueType::Table(<Self as $crate::Keys>::table())
            }

            fn check_as(&self, key: &$crate::Key) -> Result<(), $crate::Invalid> {
                $crate::Keys::check_keys(self)
                    .map_err(|invalid| if key.is_flattened { invalid } else { invalid.within(key.name) })
            }

            fn literal(&self) -> Option<$crate::Literal> {
                let fields = $crate::Keys::fields(self);
                let given = fields.filter_map(|(key, value)| Some((key.name, value.literal()?)));
                Some($crate::Literal::Table(given.collect()))
            }
        }
    };
}

/// Declares an enum without fields whose variants users write in lower case, and implements
/// [`Choice`](crate::Choice) and [`KeyValue`](crate::KeyValue) for it.
#[macro_export]
macro_rules! choices {
    (
        $(#[doc = $doc:literal])*
        #[derive $derives:tt]
        $(#[non_exhaustive $($no_arguments:tt)*])?
        $visibility:vis enum $name:ident {
            $($(#[doc = $variant_doc:literal])* $(#[default $($no_default_arguments:tt)*])? $variant:ident,)*
        }
    ) => {
        $(#[doc = $doc])*
        #[derive $derives]
        #[serde(rename_all = "lowercase")]
        $(#[non_exhaustive $($no_arguments)*])?
        $visibility enum $name {
            $($(#[doc = $variant_doc])* $(#[default $($no_default_arguments)*])? $variant,)*
        }

        const _: () = {
            static CHOICES: std::sync::LazyLock<$crate::Choices> = std::sync::LazyLock::new(|| {
                let options = [$((stringify!($variant), concat!($($variant_doc),*))),*];
                $crate::Choices::new(stringify!($name), concat!($($doc),*), options)
            });

            #[doc(hidden)]
            impl $crate::Choice for $name {
                fn name(self) -> &'static str {
                    &CHOICES.options[self as usize].0
                }
            }

            #[doc(hidden)]
            impl $crate::KeyValue for $name {
                fn value_type() -> $crate::ValueType {
                    $crate::ValueType::Choice(&CHOICES)
                }

                fn literal(&self) -> Option<$crate::Literal> {
                    Some($crate::Literal::Choice($crate::Choice::name(*self)))
                }
            }
        };
    };
}
