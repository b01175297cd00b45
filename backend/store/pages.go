package store

import (
	"encoding/binary"
	"errors"
	"hash/fnv"
)

// The layout of bbolt's pages, which its interface does not show.
const (
	pageHeader    = 16
	freeListFlag  = 0x10
	countOverflow = 0xFFFF
)

// header is one of the file's first two pages. They take turns to describe the latest commit.
type header struct {
	ID                                           uint64
	_                                            [8]byte
	_, _, PageSize, _                            uint32
	_, _, FreeList, Pages, Transaction, Checksum uint64
}

// headers returns those that are intact, the latest first.
func (b *bolt) headers() (intact []header, err error) {
	if _, err := b.file.Stat(); err != nil {
		return nil, err
	}
	raw := make([]byte, binary.Size(header{}))
	for page := range int64(2) {
		var h header
		clear(raw)
		_, _ = b.file.ReadAt(raw, page*b.pageSize) // what is missing fails the checksum
		_, _ = binary.Decode(raw, binary.NativeEndian, &h)
		sum := fnv.New64a()
		sum.Write(raw[pageHeader : len(raw)-8])
		if h.ID = uint64(page); sum.Sum64() == h.Checksum {
			intact = append(intact, h)
		}
	}
	if len(intact) == 2 && intact[0].Transaction < intact[1].Transaction {
		intact[0], intact[1] = intact[1], intact[0]
	}
	return intact, nil
}

// checkPages finds what bbolt would pass over in silence, or panic on while it holds the file's lock.
func (b *bolt) checkPages() error {
	headers, err := b.headers()
	info, statErr := b.file.Stat()
	switch {
	case err != nil || statErr != nil:
		return errors.Join(err, statErr)
	case len(headers) < 2:
		return damaged("one of its two headers is gone")
	case info.Size() < int64(headers[0].Pages)*b.pageSize:
		return damaged("it was cut short")
	}
	latest, word := headers[0], binary.NativeEndian
	list := make([]byte, b.pageSize)
	if _, err := b.file.ReadAt(list, int64(latest.FreeList)*b.pageSize); err != nil {
		return err
	}
	bad, pages := damaged("its list of free pages is wrong"), uint64(word.Uint32(list[12:]))+1
	if word.Uint64(list) != latest.FreeList || word.Uint16(list[8:]) != freeListFlag || latest.FreeList+pages > latest.Pages {
		return bad
	}
	list = make([]byte, int64(pages)*b.pageSize)
	if _, err := b.file.ReadAt(list, int64(latest.FreeList)*b.pageSize); err != nil {
		return err
	}
	count, ids, last := uint64(word.Uint16(list[10:])), list[pageHeader:], uint64(1)
	if count == countOverflow {
		count, ids = word.Uint64(ids), ids[8:]
	}
	for ; count > 0; count, ids = count-1, ids[8:] {
		if len(ids) < 8 || word.Uint64(ids) <= last || word.Uint64(ids) >= latest.Pages {
			return bad
		}
		last = word.Uint64(ids)
	}
	return nil
}
