#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using UnityEngine;

namespace Muster.Unity
{
    /// <summary>The triangles of a mesh in a level, as Unity draws them.</summary>
    internal static class LevelMesh
    {
        /// <summary>Three corners for each triangle, in the world.</summary>
        public static IEnumerable<Point> CornersOf(MeshFilter filter)
        {
            if (filter == null || filter.sharedMesh == null)
            {
                throw new InvalidOperationException("an entry of the world's level has no mesh; fill it in, or remove it");
            }
            Mesh mesh = filter.sharedMesh;
            bool isBatched = filter.TryGetComponent(out MeshRenderer renderer) && renderer.isPartOfStaticBatch;
            if (!mesh.isReadable)
            {
                throw new InvalidOperationException(isBatched
                    ? $"{filter.name} is in a static batch that cannot be read; clear its Batching Static flag"
                    : $"the mesh of {filter.name} cannot be read; tick Read/Write in its model's import settings");
            }
            // A batch is one mesh for many objects, in the space of the batch's root.
            Matrix4x4 toWorld = isBatched ? renderer.localToWorldMatrix : filter.transform.localToWorldMatrix;
            IEnumerable<int> parts = Enumerable.Range(0, mesh.subMeshCount);
            if (isBatched)
            {
                parts = parts.Skip(renderer.subMeshStartIndex).Take(renderer.sharedMaterials.Length);
            }
            IEnumerable<int> indices = parts.SelectMany(part => mesh.GetTriangles(part));
            Vector3[] vertices = mesh.vertices;
            // Unity flips the triangles of a mirrored transform, so that they face as they did.
            return (toWorld.determinant < 0 ? indices.Reverse() : indices)
                .Select(index => toWorld.MultiplyPoint3x4(vertices[index]).ToPoint());
        }
    }
}
