#nullable enable
using System;
using System.Collections;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;
using System.Runtime.CompilerServices;

namespace Muster
{
    /// <summary>
    /// A table of the scene file's keys. The indexer takes any key that has no property of its own, and the
    /// engine checks it.
    /// </summary>
    public class Words
    {
        private readonly Dictionary<string, object?> values = new Dictionary<string, object?>();

        /// <summary>A number, bool, string, point, group, table, tuple or list of those. Null is not given.</summary>
        public object? this[string key]
        {
            get => values.TryGetValue(key, out object? value) ? value : null;
            set => values[key] = value;
        }

        /// <summary>The keys and values, as between the braces of a TOML inline table.</summary>
        public override string ToString() => string.Join(", ", values
            .Where(entry => entry.Value != null)
            .Select(entry => $"{Quoted(entry.Key)} = {Written(entry.Value)}"));

        internal byte[] ToUtf8() => Native.Utf8(ToString());

        /// <summary>Adds the keys of another table.</summary>
        internal Words With(Words? other)
        {
            foreach (var entry in other?.values ?? Enumerable.Empty<KeyValuePair<string, object?>>())
            {
                values[entry.Key] = entry.Value ?? this[entry.Key];
            }
            return this;
        }

        private protected T Get<T>([CallerMemberName] string name = "") =>
            this[SnakeCase(name)] is T value ? value : default!;

        private protected void Set(object? value, [CallerMemberName] string name = "") => this[SnakeCase(name)] = value;

        private static string Written(object? value) => value switch
        {
            bool flag => flag ? "true" : "false",
            string text => Quoted(text),
            Enum choice => Quoted(SnakeCase(choice.ToString())),
            float number => Written((double)number),
            double number when !double.IsFinite(number) => "nan",
            double number => number.ToString("G17", CultureInfo.InvariantCulture),
            System.Numerics.Vector2 point => Written((Point)point),
            System.Numerics.Vector3 point => Written((Point)point),
            Point point => Written(point.Numbers),
            Group group => Written(group.Id),
            AgentId agent => Written(agent.Number),
            Words table => $"{{{table}}}",
            IConvertible number => number.ToString(CultureInfo.InvariantCulture),
            ITuple tuple => Written(Enumerable.Range(0, tuple.Length).Select(index => tuple[index])),
            IEnumerable list => $"[{string.Join(", ", list.Cast<object?>().Select(Written))}]",
            _ => throw new ArgumentException($"a scene cannot hold a value of type {value?.GetType().Name ?? "null"}"),
        };

        private static string Quoted(string text) => '"' + string.Concat(text.Select(letter =>
            char.IsControl(letter) || letter is '"' or '\\' ? $"\\u{(int)letter:X4}" : letter.ToString())) + '"';

        private static string SnakeCase(string name) => string.Concat(name.Select((letter, index) =>
            (index > 0 && char.IsUpper(letter) ? "_" : "") + char.ToLowerInvariant(letter)));
    }
}
