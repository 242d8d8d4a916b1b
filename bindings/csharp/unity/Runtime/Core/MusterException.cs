#nullable enable
using System;

namespace Muster
{
    /// <summary>Why a call was refused, or a warning. A refused call has changed nothing.</summary>
    public sealed class MusterException : Exception
    {
        internal MusterException(NativeError error) : base(Native.Text(error.Message))
        {
            Cause = Native.Text(error.Cause);
            Remedy = Native.Text(error.Remedy);
            File = Native.Text(error.File) is { Length: > 0 } file ? file : null;
            Line = error.Line > 0 ? (int)error.Line : null;
        }

        /// <summary>What is wrong.</summary>
        public string Cause { get; }

        /// <summary>What to do about it.</summary>
        public string Remedy { get; }

        /// <summary>The file at fault, if one is.</summary>
        public string? File { get; }

        /// <summary>The line in that file, from 1.</summary>
        public int? Line { get; }
    }
}
